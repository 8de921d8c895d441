"""The one look of the clients' figures and pages."""
