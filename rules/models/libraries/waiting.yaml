# A pause hangs only as part of a loop that polls with no limit.
- modules: [time.sleep, asyncio.sleep]
  system: a job
  calls:
    - { methods: [sleep], defaults: { pauses: true }, effect: wait }
