"""What the server's operator watches."""
