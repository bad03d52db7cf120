"""The web app's pages. They are shells: the scripts in `static/` fill them from the API."""
