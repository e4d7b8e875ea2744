"""What a browser is shown, as JSON that is ready to draw. page/shapes.d.ts has the shapes."""
