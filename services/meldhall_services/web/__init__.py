"""The browser app: templates, styles and modules. It has no Python and no build step."""
