"""What people see: the command line, the pages and the report."""
