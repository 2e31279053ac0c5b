"""The session engine, and what a trial is in each experiment."""
