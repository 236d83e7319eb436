"""What every layer needs: array types, the container, atomic files, progress, the terminal."""
