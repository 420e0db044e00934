"""The command line, the daemon and its jobs, posts, channels and the site."""
