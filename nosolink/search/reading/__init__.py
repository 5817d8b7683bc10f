"""The parts of the read step: what a mention's words say, before any name is searched for."""
