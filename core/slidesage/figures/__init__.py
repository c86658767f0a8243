"""Charts, tables and the report, shared by the dashboard and the command line."""
