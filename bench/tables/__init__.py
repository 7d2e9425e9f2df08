"""Every module here is imported, and adds a table or rows to one."""
