"""Following series as they grow: monitors, their events, and webhooks."""
