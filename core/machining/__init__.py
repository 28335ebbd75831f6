"""What CutFront knows about cutting. To everything else a process is just a table."""
