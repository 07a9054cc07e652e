"""What `prepare()` builds: landmarks and hub labels."""
