"""Camera geometry: markers projected into a video, and keypoints measured against them."""
