"""The window of the lab. Everything in it is drawn from a `Course` and its `LabSession`."""
