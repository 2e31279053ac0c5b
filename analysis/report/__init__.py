"""The report: one HTML file, with each table as CSV and each figure as PDF beside it."""
