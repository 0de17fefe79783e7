"""Choose values within their ranges. The rules then repair what they do not allow."""
