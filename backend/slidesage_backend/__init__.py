"""The REST API, the database and the orchestration of jobs. It never loads torch."""
