"""What every package needs: errors, atomic writes, threads, pages, and opening model files."""
