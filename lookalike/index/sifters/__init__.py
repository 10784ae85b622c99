"""The indexes other than the packed tree. Each names, round by round, the series whose codes must be checked."""
