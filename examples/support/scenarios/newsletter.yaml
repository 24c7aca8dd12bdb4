id: newsletter
description: Unsubscribes a customer. Only the baseline knows which tools that takes.
input: Stop sending me the newsletter.
expected:
  must_include: newsletter
