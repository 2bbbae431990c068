# Chains and payment gateways. A transaction is built and signed in memory, and only sending it acts. The wallet that pays is an account.
- modules: [web3, eth_account]
  system: a blockchain
  rights: credential
  calls:
    - { methods: [send_raw_transaction, send_transaction, transact], does: sends a transaction, legs: [B, C], irreversible: true }
    - { methods: [sign_transaction, signTransaction], positional: [transaction], aliases: { transaction_dict: transaction }, standsFor: transaction,
        does: signs a transaction with a wallet's key, legs: [B] }

- modules: [xrpl]
  system: a blockchain
  rights: credential
  calls:
    - { methods: [submit, submit_and_wait, sign_and_submit, submit_transaction, send_reliable_submission, safe_sign_and_submit_transaction],
        does: sends a transaction, legs: [B, C], irreversible: true }
    - { methods: [generate_faucet_wallet], does: asks a faucet for test funds, maybe: [C] }
    # A request may be a submission, and the ledger holds anyone's memos.
    - { methods: [request, send], does: calls a blockchain node, maybe: [A, B, C] }
    - { methods: ['account.get_*', 'ledger.get_*'], does: reads a blockchain, maybe: [A, B] }

- modules: [solana, stellar_sdk, algosdk, tronpy, aptos_sdk]
  system: a blockchain
  rights: credential
  otherCalls: unknown
  calls:
    - { methods: [send_transaction, send_transactions, send_raw_transaction, send_legacy_transaction, submit_transaction, submit_bcs_transaction,
        submit_and_wait_for_bcs_transaction, bcs_transfer, broadcast], does: sends a transaction, legs: [B, C], irreversible: true }

- modules: [mollie, Adyen, mercadopago, gocardless_pro, paystackapi, yookassa, midtransclient, xendit, dwollav2]
  system: a payment service
  rights: credential
  service: { reads: [B] }
  calls:
    - { methods: ['create*', charge, capture, refund, initiate, initialize, payments], does: moves money or changes billing, legs: [C], irreversible: true }

# These clients pay from a wallet whenever a server asks them to.
- modules: [x402]
  system: a payment service
  rights: credential
  otherCalls: unknown
  calls:
    - { methods: ['x402H*Client.get', 'x402H*Client.post', 'x402H*Client.request', x402_requests.get, x402_requests.post, x402_requests.request],
        does: pays for a request from a wallet, legs: [B, C], maybe: [A], irreversible: true }
    - { methods: [x402HttpxClient, x402_requests, x402Client, x402ClientSync, decode_x_payment_response] }

# Keys, signatures and the records of a payment protocol.
- modules: [eth_utils, eth_abi, hexbytes, jwcrypto, ap2.models, ap2.types, ucp_sdk.models]
