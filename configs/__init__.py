"""Protocol and rig settings: their models, their loader, and the shipped files."""
