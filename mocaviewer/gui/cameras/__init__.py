"""The synchronized cameras."""
