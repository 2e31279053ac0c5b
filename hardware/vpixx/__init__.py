"""A VIEWPixx and its RESPONSEPixx, through the vendor's pypixxlib."""
