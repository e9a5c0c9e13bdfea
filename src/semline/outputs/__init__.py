"""Write into a folder without ever replacing what is not ours."""
