"""Views as plain HTML, shared by the pages, the pins and the report."""
