"""The study folder: sessions, ordering tables, the table reader and the error type."""
