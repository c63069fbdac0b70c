"""What a repository holds, read from its files alone: projects, their builds, and how their sources have changed."""
