"""Every interface, on small and large inputs. Run it as `python -m benchmarks.width DATA`."""
