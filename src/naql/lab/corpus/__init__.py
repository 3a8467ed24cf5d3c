"""The corpus builder, after Khoshnavataher et al. (2015) and Haneef et al. (2019)."""
