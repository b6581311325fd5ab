"""An event's page, which the report holds and the server shows."""
