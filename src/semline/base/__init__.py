"""What every other package needs: errors, safe writes, threads and pages."""
