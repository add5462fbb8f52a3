# Production runs the catalog as it is.
