"""The pqkem command: provisioning, the simulator, the demo, known answers and benchmarks."""
