"""Why a title is listed: its posts, terms and section."""
