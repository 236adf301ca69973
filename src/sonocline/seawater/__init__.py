"""Sound speed, pressure and depth, absorption, and the kinds of temperature and salinity."""
