"""Short chat templates for the tiny models, which lay out a conversation as their families' do.

real_vocabularies.py makes models with the real ones.
"""

QWEN_TURN = r"'<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>' + '\n'"
QWEN_END = (
    r"{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
    "{# A real one also has <tool_response> #}"
)
QWEN_2 = (
    r"{% if messages[0].role != 'system' %}{{ '<|im_start|>system\nBe kind.<|im_end|>\n' }}"
    "{% endif %}{% for message in messages %}{{ " + QWEN_TURN + " }}{% endfor %}" + QWEN_END
)
QWEN_3 = (
    "{% set last_query_index = 0 %}{% for message in messages %}{{ "
    + QWEN_TURN
    + " }}{% endfor %}"
    + QWEN_END
    + "{% if enable_thinking is defined and enable_thinking is false %}<think></think>{% endif %}"
)
LLAMA_3 = (
    r"""{{ bos_token + "<|start_header_id|>system<|end_header_id|>\n\n" """
    r"""+ "Cutting Knowledge Date: December 2023\n" + "Today Date: " + strftime_now("%d %b %Y") """
    r"""+ "\n\n<|eot_id|>" }}{% for message in messages %}{{ """
    r"'<|start_header_id|>' + message['role'] + '<|end_header_id|>\n\n'"
    r"+ message['content'] | trim + '<|eot_id|>' }}{% endfor %}"
    r"{{ '<|start_header_id|>assistant<|end_header_id|>\n\n' if add_generation_prompt }}"
)
GRANITE = (
    r"""{{ '<|start_of_role|>system<|end_of_role|>' + "Knowledge Cutoff Date: April 2024.\n"""
    r"""Today's Date: " + strftime_now('%B %d, %Y') + ".\nYou are Granite, developed by IBM." """
    r"""+ " You are a helpful AI assistant." + '<|end_of_text|>\n' }}"""
    r"{% for message in messages %}{{ '<|start_of_role|>' + message['role'] + '<|end_of_role|>' "
    r"+ message['content'] + '<|end_of_text|>\n' }}{% endfor %}"
    r"{{ '<|start_of_role|>assistant<|end_of_role|>' if add_generation_prompt }}"
)
