"""Rankings of frequency lines and the genetic search among them."""
