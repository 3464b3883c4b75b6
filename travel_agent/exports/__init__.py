"""A trip as a file. The PDF and the image need Qt, and are made in `ui/trip`."""
