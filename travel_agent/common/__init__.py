"""What every layer may use: files, HTTP, money, texts."""
