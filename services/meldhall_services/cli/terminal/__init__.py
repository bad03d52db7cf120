"""What commands read and print: files, progress, pictures of a table, and failures as sentences."""
