"""Other libraries and programs. Each is imported or started only when a row asks for it."""
