"""What the page needs beside linking: the corrections file, users' tables, and a concept finder."""
