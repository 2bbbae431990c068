# Models and arithmetic that run in the process, or at a model provider. Neither is a leg.
- modules: [FlagEmbedding, onnxruntime, einops, catboost, shap, optuna, cvxpy, numba, numpy_financial, keybert, yake, symspellpy,
    spellchecker, word2number, rdkit, boltons, pydash]
# These providers also offer tools.
- modules: [dashscope, zhipuai, together]
  system: the web
  calls:
    - { methods: [web_search], does: searches the web, legs: [A] }
    - { methods: [code_interpreter.run, code_interpreter.execute], does: runs code at a model provider, maybe: [A, C] }
- modules: [huggingface_hub.InferenceClient, huggingface_hub.AsyncInferenceClient, huggingface_hub.login, cerebras.cloud.sdk, fireworks.client, sarvamai, cartesia,
    azure.ai.inference, instructor]
