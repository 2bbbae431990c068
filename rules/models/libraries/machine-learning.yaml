# Models and arithmetic that run in the process, or at a model provider. Neither is a leg.
- modules: [FlagEmbedding, onnxruntime, einops, catboost, shap, optuna, cvxpy, numba, numpy_financial, keybert, yake, symspellpy,
    spellchecker, word2number, rdkit, boltons, pydash]
# What these build is called in its turn, as a layer or a compiled function is. Their loaders and exporters stay unknown.
- modules: [tensorflow, keras, jax, flax, optax, sionna, cupy, pymc, casadi, qiskit.circuit, qutip, pint, uncertainties, mpmath]
  system: local files
  calls:
    - { methods: [get_file], positional: [name, url], aliases: { origin: url }, defaults: { method: GET }, effect: request, system: the web }
    - { methods: [save, save_weights, export], positional: [path], aliases: { filepath: path }, defaults: { mode: w }, effect: file }
    - { methods: [load_img], positional: [path], defaults: { mode: r }, effect: file }
- modules: [tensorflow.io, tensorflow.data, tensorflow.saved_model, tensorflow.train, tensorflow.summary]
  otherCalls: unknown
# These providers also offer tools.
- modules: [dashscope, zhipuai, together]
  system: the web
  calls:
    - { methods: [web_search], does: searches the web, legs: [A] }
    - { methods: [code_interpreter.run, code_interpreter.execute], does: runs code at a model provider, maybe: [A, C] }
- modules: [huggingface_hub.InferenceClient, huggingface_hub.AsyncInferenceClient, huggingface_hub.login, cerebras.cloud.sdk, fireworks.client, sarvamai, cartesia,
    azure.ai.inference, instructor]
