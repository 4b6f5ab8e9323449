# The general integrator.
