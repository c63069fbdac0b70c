"""What every layer needs: errors, file stamps, settings, limits and shared services."""
