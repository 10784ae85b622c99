"""More than one machine, on Dask: jobs' tasks, and the shards of large collections.

`link`, `executor`, `keeper` and `shards` run in a server. `holding` and `shard` run in a Dask worker. `parcels`,
`errands` and `placement` hold what passes between them.
"""
