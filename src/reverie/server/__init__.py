"""The HTTP API, MCP over HTTP and the workbench's files, in one application: see `app.create_app`."""
