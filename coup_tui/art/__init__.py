"""What the terminal and the page both draw from: colours, portraits and QR codes."""
